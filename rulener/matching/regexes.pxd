cimport cython

from rulener.matching.automaton.predicates cimport deciding_bits

cdef int _NO, _UNKNOWN, _YES

@cython.final
cdef class RegexTest:
    cdef public object expression, hits, rule
    cdef public Py_ssize_t number
    cdef public bint spans_tokens
    cdef object _whole, _beginnings, _mirrored, _characters
    cdef long long _wait
    cdef Py_ssize_t _harmless_length

    cpdef bint may_begin_with(self, str text) except -1
    cpdef int may_end_with(self, str text) except -1
    cpdef facts(self, str text, bint touches_next=*)
    cdef bint _matches(self, pattern, str text, bint is_part) except -1

@cython.final
cdef class RegexTests:
    cdef public object across_hits, continued_by
    cdef public list tests, across_tokens
    cdef object _fixed, _unknown, _read, _by_head, _by_tail, _by_facts
    cdef dict _users

    cdef bint _can_decide(self, RegexTest test, facts) except -1

    @cython.locals(test=RegexTest, tests=list, number=Py_ssize_t, may_end=bytearray, can_decide=bytearray)
    cpdef with_facts_of(self, str form, facts)
