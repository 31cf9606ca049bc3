cimport cython

from rulener.text.forms cimport has_unspaced, is_one_run, spelling

@cython.final
cdef class _Endings:
    cdef dict before
    cdef list replaced

    @cython.locals(node=_Endings)
    cdef _Endings _node(self, str ending)

    @cython.locals(start=Py_ssize_t, node=_Endings, old=str)
    cdef list stems(self, str text)

@cython.final
cdef class Affixes:
    cdef public object options, fold, stems_of
    cdef public int fold_number
    cdef public bint has_prefixes, has_suffixes, is_loose
    cdef public set last_characters, begun_prefixes
    cdef bint _any_prefix, _replaces_letters
    cdef _Endings _endings, _begun_endings
    cdef tuple _prefixes, _replaced
    cdef dict _initials
    cdef set _ending_characters

    @cython.locals(old=str)
    cpdef list starts_of(self, str word)

    cpdef list spellings(self, str text, str folded, bint is_word, dict lengths)
    cpdef list unfinished(self, str text, str folded, bint is_word)

    @cython.locals(stem=str)
    cpdef list without_ending(self, str name)

    @cython.locals(stem=str, first=str, at=Py_ssize_t, count=Py_ssize_t, first_token=Py_ssize_t)
    cdef list _spelled(self, str text, str folded, bint is_word, list stems, dict lengths)

    @cython.locals(prefix=str)
    cdef _add_without_prefixes(self, str folded, str stem, list found)

@cython.locals(word=str, initials=str, known=dict, length=Py_ssize_t, end=Py_ssize_t, start=Py_ssize_t)
cdef _add_last_parts(str stem, Py_ssize_t first_token, bint is_word, dict lengths, list found)
