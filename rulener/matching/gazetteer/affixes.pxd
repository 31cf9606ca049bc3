cimport cython

from rulener.text.forms cimport has_unspaced, is_one_run, spelling

@cython.final
cdef class _Endings:
    cdef dict by_tail

    @cython.locals(start=Py_ssize_t, olds=list, old=str)
    cdef list stems(self, str text)

@cython.final
cdef class Affixes:
    cdef public object options, fold, stems_of
    cdef public bint has_prefixes, has_suffixes, is_loose
    cdef public set initials, last_characters, begun_prefixes
    cdef bint _any_prefix, _replaces_letters
    cdef _Endings _endings, _begun_endings
    cdef tuple _begun, _prefixes, _replaced
    cdef set _ending_characters

    @cython.locals(old=str)
    cpdef str unchanging(self, str word)

    cpdef list spellings(self, str text, str folded, dict lengths)
    cpdef list unfinished(self, str text, str folded)

    @cython.locals(stem=str)
    cpdef list without_ending(self, str name)

    cdef list _spelled(self, str text, str folded, list stems, dict lengths)

    @cython.locals(prefix=str, word=str, length=Py_ssize_t, end=Py_ssize_t, first_token=Py_ssize_t)
    cdef _add_without_beginnings(self, str text, str folded, str stem, dict lengths, list found)
