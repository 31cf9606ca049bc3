cimport cython

@cython.final
cdef class _Endings:
    cdef public dict by_tail

    @cython.locals(start=Py_ssize_t)
    cdef list cuts(self, str text)

@cython.final
cdef class Affixes:
    cdef public object options, fold
    cdef public bint has_prefixes, has_affixes, is_loose
    cdef public Py_ssize_t longest_replaced
    cdef public set replacements, last_characters, ending_tails, begun_prefixes
    cdef _Endings _endings, _begun_endings
    cdef tuple _begun, _prefixes
    cdef set _ending_characters

    cpdef list spellings(self, str text)
    cpdef list unfinished(self, str text)

    @cython.locals(folded=str, start=Py_ssize_t, end=Py_ssize_t)
    cdef list _stems(self, str text, _Endings endings)
