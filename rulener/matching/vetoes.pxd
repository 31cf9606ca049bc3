cimport cython

@cython.final
cdef class Vetoes:
    cdef public dict by_token

    @cython.locals(here=dict)
    cpdef add(self, Py_ssize_t first, Py_ssize_t after, label, veto)
