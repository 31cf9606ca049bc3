cimport cython

from rulener.matching.gazetteer.index cimport Index

cdef int _HEAD

@cython.final
cdef class HeadFilter:
    cdef bint _passes_all
    cdef set _heads
    cdef dict _short_heads

    cpdef bint passes(self, str word) except -1

@cython.final
cdef class FoldedIndexes:
    cdef public int fold
    cdef list _indexes, _filters

    @cython.locals(index=Index, heads=HeadFilter, number=Py_ssize_t)
    cpdef with_facts_of(self, str word, str folded, facts)
