cimport cython

cdef Py_ssize_t _LONGEST_WINDOW
cdef double _SUREST

@cython.final
cdef class BeamSearch:
    cdef list _ending, _is_open, _next, _next_inside
    cdef object _decoded, _middle, _size, _unpack
    cdef long long _margin

    @cython.locals(token=Py_ssize_t, paths=list)
    cpdef Py_ssize_t window(self, Py_ssize_t first, starts, scores_at, dict chances) except -1

    @cython.locals(
        best=cython.longlong, margin=cython.longlong, score=cython.longlong, weight=cython.longlong,
        value=cython.longlong, last=Py_ssize_t, tag=Py_ssize_t, close=list, longer=list, path=str,
    )
    cdef list _extended(self, list paths, tuple row, list steps)

    @cython.locals(tag=Py_ssize_t)
    cdef bint _goes_on(self, list paths, bint next_can_start) except -1

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, at=Py_ssize_t, weights=list, total=double, share=double)
    cdef _add_marginals(self, Py_ssize_t first, list paths, dict chances)
