cimport cython

from rulener.matching.automaton.alphabet cimport Symbol
from rulener.matching.gazetteer.affixes cimport Affixes
from rulener.matching.gazetteer.index cimport Index
from rulener.matching.gazetteer.phrases cimport PhraseFinder
from rulener.matching.lattice cimport Edge, EntitySpan, Lattice
from rulener.matching.lexemes cimport Lexeme, hash_of_word, mark_heads
from rulener.text.forms cimport ignoring_case, is_one_run, spaced
from rulener.text.tokens cimport shape

cdef int _BY_HEAD, _BY_NOTHING, _BY_WORD, BROKEN, CAP, GLUED, IRREGULAR, LOWER

@cython.final
cdef class SeenSource:
    cdef public object label, part, variants
    cdef bint _partial
    cdef Affixes _affixes
    cdef set _removed

@cython.final
cdef class Recall:
    cdef Affixes _affixes
    cdef int _by
    cdef object _blocked
    cdef list _lists

    @cython.locals(index=Index)
    cpdef find(self, Lattice lattice, list spans, dict origins, list hits)

    @cython.locals(tokens=list, span=EntitySpan, whole=Edge, position=Py_ssize_t)
    cdef list _usable(self, Lattice lattice, list spans)

@cython.locals(token=Lexeme, span=EntitySpan, position=Py_ssize_t, met=bytearray)
cdef list _recurring(Lattice lattice, list usable, list spans)

@cython.locals(symbol=Symbol)
cdef bint _is_blocked(Lattice lattice, Py_ssize_t slot, blocked) except -1

@cython.locals(span=EntitySpan, known=set, variants=tuple, earlier=tuple)
cdef _gather(SeenSource source, Lattice lattice, list spans, dict behind)

@cython.final
cdef class _Search:
    cdef Index _index
    cdef int _by
    cdef Lattice _lattice
    cdef list _hits
    cdef PhraseFinder _finder
    cdef dict _facts
    cdef bytearray _wanted

    @cython.locals(word=str, wanted=bytearray)
    cdef bytearray _hashes(self)

    @cython.locals(token=Lexeme, slot=Py_ssize_t, size=Py_ssize_t, slots=list, wanted=bytearray)
    cdef run(self, list usable)

    cdef bint _is_wanted(self, Lexeme token) except -1
    cdef bint _may_go_on(self, Lexeme following) except -1
    cdef _try(self, Lexeme token, Py_ssize_t first, Py_ssize_t after)
    cdef _facts_of(self, Lexeme token)
