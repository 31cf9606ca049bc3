cimport cython

from rulener.matching.automaton.predicates cimport deciding_bits

@cython.final
cdef class RegexTest:
    cdef public object expression, hits, rule
    cdef public bint spans_tokens
    cdef object _whole, _beginnings, _endings, _characters
    cdef long long _wait
    cdef Py_ssize_t _harmless_length

    cpdef bint may_begin_with(self, str text) except -1
    cpdef bint may_end_with(self, str text) except -1
    cpdef facts(self, str text, bint touches_next=*)
    cdef bint _matches(self, pattern, str text, bint is_part) except -1

@cython.final
cdef class RegexTests:
    cdef public object across_hits, continued_by
    cdef public list tests, across_tokens
    cdef object _fixed, _unknown, _read, _by_head, _by_facts
    cdef dict _users

    cdef bint _can_decide(self, RegexTest test, facts) except -1

    @cython.locals(test=RegexTest, tests=list, deciding=dict)
    cpdef with_facts_of(self, str form, facts)
