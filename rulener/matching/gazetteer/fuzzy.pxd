cimport cython

cdef Py_ssize_t _LONG, _MASK

@cython.locals(extra=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t)
cpdef bint is_one_edit(str a, str b) except -1

@cython.locals(code=Py_hash_t)
cdef Py_ssize_t _hash(str text, Py_ssize_t kind) except -1

cdef Py_ssize_t _pair(str left, str right) except -1

@cython.locals(at=Py_ssize_t)
cdef list _without_a_letter(str word)

cdef list _without_a_third(str word, Py_ssize_t length)
cdef list _keys(str word)

@cython.locals(length=Py_ssize_t, other_length=Py_ssize_t)
cdef list _probes(str word)

@cython.final
cdef class TypoIndex:
    cdef list _words
    cdef set _known, _neighbours, _ends
    cdef object _buckets, _links, _near

    @cython.locals(at=Py_ssize_t, words=list, near=tuple)
    cpdef of(self, str spelling)

    @cython.locals(key=Py_ssize_t, mask=Py_ssize_t, link=Py_ssize_t)
    cpdef tuple _words_near(self, str word)
