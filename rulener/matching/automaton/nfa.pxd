cimport cython

cdef object _ACCEPT, _ASSERT, _GAP, _SPAN, _SPLIT, _TAG, _TOKEN

@cython.final
cdef class Nfa:
    cdef public bint behind
    cdef public list kinds, data, nexts, sources
    cdef public Nfa opposite
    cdef public dict reports
    cdef public object width
    cdef dict _known
    cdef list _by_kind

    @cython.locals(nexts=tuple)
    cpdef list moves(self, node, set holding, tuple lengths)

    @cython.locals(found=set, waiting=list)
    cpdef set closure(self, nodes, list links, stop)
