cimport cython

@cython.final
cdef class Crf:
    cdef public object tags, transitions
    cdef dict _weights

    @cython.locals(weights=dict)
    cpdef encode(self, list features)
