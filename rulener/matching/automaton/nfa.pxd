cimport cython

from rulener.cache cimport Budget

cdef int _SLICE, _SLICES

cpdef list members(nodes)

@cython.final
cdef class Spread:
    cdef object _of_nodes
    cdef Budget _budget
    cdef Py_ssize_t _size, _bytes
    cdef dict _whole, _slices

    cpdef of(self, nodes)

    @cython.locals(size=Py_ssize_t, at=Py_ssize_t, part=bytes)
    cdef _of_slices(self, bytes nodes, Py_ssize_t start)
