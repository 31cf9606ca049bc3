cimport cython

@cython.final
cdef class Prefilter:
    cdef object _always, _automaton, _search
    cdef set _endings

    cpdef tuple examine(self, str word)

@cython.final
cdef class FoldedIndexes:
    cdef object _fold
    cdef list _tables, _loose
    cdef Prefilter _prefilter

    @cython.locals(table=dict)
    cpdef with_facts_of(self, str word, facts)
