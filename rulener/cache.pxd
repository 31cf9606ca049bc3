cimport cython

@cython.final
cdef class Budget:
    cdef public long long most_bytes, spent
    cdef public list newer

    cpdef store(self, dict table, key, value, long long size)
