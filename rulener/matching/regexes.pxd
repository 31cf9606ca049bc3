cimport cython

@cython.final
cdef class RegexTest:
    cdef public object expression, hits, rule
    cdef public bint spans_tokens
    cdef object _whole, _beginnings, _characters
    cdef Py_ssize_t _harmless_length

    cpdef bint may_begin_with(self, str text) except -1
    cpdef facts(self, str text, bint touches_next=*)
    cdef bint _matches(self, pattern, str text, bint partial) except -1

@cython.final
cdef class RegexTests:
    cdef public object tests, continued_by
    cdef public list across_tokens
    cdef object _by_head

    @cython.locals(test=RegexTest)
    cpdef facts(self, str form)
