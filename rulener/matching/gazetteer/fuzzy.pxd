cimport cython

cdef Py_ssize_t _LONG
cdef long long _FACTOR, _MASK

@cython.locals(extra=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t)
cpdef bint is_one_edit(str a, str b) except -1

@cython.locals(at=Py_ssize_t)
cdef long long _hash(long long code, str word, Py_ssize_t start, Py_ssize_t end) except -1

cdef long long _pair(str left, str right) except -1

@cython.locals(at=Py_ssize_t, code=cython.longlong)
cdef list _without_a_letter(str word)

@cython.locals(head=Py_ssize_t, border=Py_ssize_t, end=Py_ssize_t, kind=Py_ssize_t)
cdef list _without_a_third(str word, Py_ssize_t length)

cdef list _keys(str word)

@cython.locals(length=Py_ssize_t, other_length=Py_ssize_t, head=Py_ssize_t, border=Py_ssize_t, kind=Py_ssize_t)
cdef list _probes(str word)

@cython.final
cdef class TypoIndex:
    cdef list _words
    cdef set _known
    cdef bytearray _filter
    cdef object _buckets, _links, _pairs, _near

    @cython.locals(key=Py_ssize_t, mask=Py_ssize_t, number=Py_ssize_t, at=Py_ssize_t, words=list)
    cpdef add(self, spellings)

    cdef _note(self, Py_ssize_t key)
    cdef bint _may_have(self, Py_ssize_t key) except -1

    @cython.locals(at=Py_ssize_t, words=list, unknown=list, near=tuple)
    cpdef of(self, str spelling)

    @cython.locals(key=Py_ssize_t, link=Py_ssize_t)
    cpdef tuple _words_near(self, str word)

cdef int _bits(int key) noexcept
