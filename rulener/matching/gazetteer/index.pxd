cimport cython

from rulener.matching.gazetteer.affixes cimport Affixes

@cython.final
cdef class Index:
    cdef public Affixes affixes
    cdef public dict facts_of
    cdef public object hits, typos
    cdef public set last_marks
    cdef dict _too_short, _lengths

    @cython.locals(key=str)
    cpdef add(self, spellings, names, hit)

    cdef bint _note(self, str key, bit) except -1
    cpdef facts(self, str text, bint touches_next=*)
    cpdef facts_of_folded(self, str text, str folded, bint touches_next)
    cdef _facts_of_any(self, list keys)
