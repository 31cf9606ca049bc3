cimport cython

from rulener.matching.gazetteer.affixes cimport Affixes
from rulener.matching.gazetteer.fuzzy cimport TypoIndex
from rulener.text.forms cimport is_one_run

@cython.final
cdef class Index:
    cdef public Affixes affixes
    cdef public dict facts_of
    cdef public object hits
    cdef public bint is_fuzzy
    cdef TypoIndex _typos
    cdef list _typo_facts
    cdef public set last_marks
    cdef dict _too_short, _lengths

    @cython.locals(key=str)
    cpdef add(self, spellings, names, hit)

    cdef bint _note(self, str key, bit) except -1
    cpdef facts(self, str text, bint touches_next=*)

    @cython.locals(affixes=Affixes, keys=list, unfinished=list)
    cpdef facts_of_folded(self, str text, str folded, bint is_word, bint touches_next)

    cdef _continued(self, list keys)
    cdef TypoIndex _typo_index(self)
    cpdef facts_with_typos(self, str key)
    cdef _facts_of_any(self, list keys)

@cython.locals(key=str, word=str, initials=str, known=dict)
cdef _note_lengths(spellings, dict lengths)
