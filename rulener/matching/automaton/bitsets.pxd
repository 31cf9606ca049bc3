cimport cython

from rulener.cache cimport Budget

cpdef list members(bits)

@cython.final
cdef class Spread:
    cdef object _domain, _of_member, _first, _step
    cdef Budget _budget
    cdef dict _known, _by_member
    cdef list _slices

    cpdef of(self, bits)
    cdef _keep(self, dict table, key, bits)
    cdef _of_members(self, bits)
    cdef Spread _slice(self, start)

    @cython.locals(one=Spread)
    cdef _of_slices(self, bits)
