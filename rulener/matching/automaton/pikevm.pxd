cimport cython

from rulener.cache cimport Budget
from rulener.matching.automaton.bitsets cimport members
from rulener.matching.automaton.lazy_dfa cimport State
from rulener.matching.automaton.nfa cimport Nfa

@cython.final
cdef class Walk:
    cdef public object rule, relevant
    cdef public Py_ssize_t depth
    cdef public list threads
    cdef public tuple matches
    cdef public dict next

@cython.final
cdef class PikeVm:
    cdef Nfa _nfa
    cdef object _capturer, _ahead, _deciding
    cdef Budget _budget
    cdef Py_ssize_t _set_size
    cdef list _is_free
    cdef set _counts_each
    cdef dict _events, _starts

    cpdef Walk start(self, rule, node)
    cpdef Walk finish(self, Walk walk, list states, Py_ssize_t start)

    @cython.locals(following=Walk)
    cpdef Walk step(self, Walk walk, State state)

    cdef Walk _stepped(self, Walk walk, reach, tuple lengths)
    cdef Walk _walk(self, rule, Py_ssize_t depth, list threads, tuple matches)
    cdef tuple _with_match(self, rule, tuple matches, events, Py_ssize_t length)

    @cython.locals(thread=tuple, events=tuple, holding=set, visited=set, waiting=list)
    cdef tuple _advance(self, list threads, depth, reach, tuple lengths)
