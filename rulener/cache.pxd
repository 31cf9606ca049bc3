cimport cython

cdef Py_ssize_t LINK_BYTES, LONGEST_CACHED_TEXT

@cython.final
cdef class Generations:
    cdef public Py_ssize_t limit
    cdef public dict older

    cpdef recalled(self, key)
    cpdef keep(self, table, key, value)

cdef class Cache(dict):
    cdef public object compute
    cdef public Generations generations

@cython.final
cdef class Budget:
    cdef public long long most_bytes, spent
    cdef public list newer

    cpdef store(self, dict table, key, value, long long size)
    cpdef bint has_room(self, long long size) except -1
