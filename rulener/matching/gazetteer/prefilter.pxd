cimport cython

from rulener.matching.gazetteer.index cimport Index

cdef int _HEAD

@cython.final
cdef class Prefilter:
    cdef bint _passes_all
    cdef set _heads
    cdef dict _short_heads

    cpdef bint passes(self, str word) except -1

@cython.final
cdef class FoldedIndexes:
    cdef public int fold
    cdef list _indexes, _prefilters

    @cython.locals(index=Index, prefilter=Prefilter, number=Py_ssize_t)
    cpdef with_facts_of(self, str word, str folded, facts)
