cimport cython

from rulener.cache cimport Budget

cpdef list members(bits)

@cython.final
cdef class Spread:
    cdef object _domain, _of_member, _first, _step
    cdef Budget _budget
    cdef dict _known
    cdef list _slices

    cpdef of(self, bits)
    cdef _of_few(self, bits)

    @cython.locals(one=Spread)
    cdef _of_slices(self, bits)
