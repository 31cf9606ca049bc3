cimport cython

from rulener.cache cimport Budget

@cython.final
cdef class Spread:
    cdef object _of_nodes, _words
    cdef Budget _budget
    cdef Py_ssize_t _size
    cdef list _tables

    @cython.locals(words=tuple, table=dict, at=Py_ssize_t)
    cpdef of(self, nodes)
