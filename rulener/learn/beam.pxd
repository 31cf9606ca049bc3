cimport cython

cdef Py_ssize_t _LONGEST_WINDOW
cdef double _SUREST

@cython.final
cdef class BeamSearch:
    cdef list _after, _ending, _is_open
    cdef object _decoded, _no_start, _size, _unpack
    cdef long long _margin

    @cython.locals(token=Py_ssize_t, paths=list)
    cpdef Py_ssize_t window(self, Py_ssize_t first, starts, scores_at, dict chances) except -1

    @cython.locals(
        best=cython.longlong, top=cython.longlong, score=cython.longlong, floor=cython.longlong, value=cython.longlong,
        tag=Py_ssize_t, row=tuple, rows=list, longer=list, path=str,
    )
    cdef list _extended(self, list paths, scores)

    @cython.locals(tag=Py_ssize_t)
    cdef bint _goes_on(self, list paths, bint next_can_start) except -1

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, at=Py_ssize_t, weights=list, total=double, share=double)
    cdef _add_marginals(self, Py_ssize_t first, list paths, dict chances)
