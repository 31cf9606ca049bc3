cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.matching.gazetteer.affixes cimport Affixes
from rulener.matching.gazetteer.index cimport Index
from rulener.matching.gazetteer.phrases cimport PhraseFinder
from rulener.matching.lattice cimport Edge, Lattice
from rulener.matching.lexemes cimport Lexeme, head_hash
from rulener.text.forms cimport ignoring_case, is_one_run, spaced
from rulener.text.tokens cimport shape

cdef int BY_WORD, CAP, GLUED, HASHES, IRREGULAR, LOWER

@cython.final
cdef class SeenSource:
    cdef public object label, part, variants
    cdef bint _partial
    cdef Affixes _affixes
    cdef set _removed

@cython.final
cdef class Recall:
    cdef Affixes _affixes
    cdef int _fold, _shift
    cdef object _blocked
    cdef list _lists

    @cython.locals(index=Index)
    cpdef find(self, Lattice lattice, list spans, dict origins, list hits)

    @cython.locals(token=Lexeme, whole=Edge, position=Py_ssize_t, met=bytearray)
    cdef list _recurring(self, Lattice lattice, list spans)

@cython.locals(symbol=Symbol)
cdef bint _is_blocked(Lattice lattice, Py_ssize_t slot, blocked) except -1

cdef _gather(SeenSource source, Lattice lattice, list spans, dict behind)

@cython.final
cdef class _Search:
    cdef Index _index
    cdef int _fold
    cdef object _blocked
    cdef Lattice _lattice
    cdef list _hits
    cdef PhraseFinder _finder
    cdef dict _facts
    cdef bytearray _wanted
    cdef int _shift

    @cython.locals(token=Lexeme, whole=Edge, position=Py_ssize_t)
    cdef run(self)

    cdef bint _is_wanted(self, Lexeme token) except -1
    cdef bint _may_go_on(self, Lexeme following) except -1

    @cython.locals(word=str, stem=str)
    cdef bytearray _signatures(self, int shift)

    cdef _try(self, Lexeme token, Py_ssize_t first, Py_ssize_t after, Py_ssize_t slot)
    cdef _facts_of(self, Lexeme token)
