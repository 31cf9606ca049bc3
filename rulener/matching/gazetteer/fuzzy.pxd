cimport cython

cdef Py_ssize_t _LONG
cdef long long _FACTOR, _MASK

@cython.locals(extra=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t)
cpdef bint is_one_edit(str a, str b) except -1

@cython.locals(at=Py_ssize_t)
cdef long long _hash(long long code, str word, Py_ssize_t start, Py_ssize_t end) except -1

@cython.locals(at=Py_ssize_t, code=cython.longlong)
cdef list _without_a_letter(str word)

@cython.locals(head=Py_ssize_t, border=Py_ssize_t, end=Py_ssize_t, kind=Py_ssize_t)
cdef list _without_a_third(str word, Py_ssize_t length)

cdef list _keys(str word)

@cython.locals(length=Py_ssize_t, other_length=Py_ssize_t, head=Py_ssize_t, border=Py_ssize_t, kind=Py_ssize_t)
cdef list _probes(str word)

cdef int _bits(int key) noexcept

@cython.final
cdef class TypoIndex:
    cdef list _words
    cdef bytearray _filter
    cdef object _buckets, _links

    @cython.locals(key=Py_ssize_t, bucket=Py_ssize_t, size=Py_ssize_t)
    cpdef add(self, list words)

    @cython.locals(key=Py_ssize_t, bucket=Py_ssize_t, link=Py_ssize_t)
    cdef list _candidates(self, str word)

    cpdef with_facts_of(self, str word, facts, list by_number)
