cimport cython

cdef int _UNBOUNDED, _TABLED, _SPACE
cdef int _UNKNOWN, _SMALL, _CAPITAL, _WHITE, _MARK, _NEWLINE, _OTHER, _OTHER_SMALL, _UNSPACED, _HYPHEN

cpdef int wider(int one, int other) noexcept
cdef int _hash_of_head(const unsigned char *spelt, Py_ssize_t start) noexcept

@cython.final
cdef class WordFilter:
    cdef public bint has_all
    cdef bytearray heads

    @cython.locals(spelt=bytes, start=Py_ssize_t, size=Py_ssize_t)
    cpdef add(self, str key)

@cython.final
cdef class Speller:
    cdef public bint ignore_case
    cdef bint _cuts_unspaced
    cdef int wall
    cdef object known
    cdef bytearray kinds, codes
    cdef public WordFilter wanted

@cython.final
cdef class Skeleton:
    cdef bytearray _spelt, _is_wall, _before, _after
    cdef int[::1] _starts, _positions
    cdef public Py_ssize_t units
    cdef list _unsure

    @cython.locals(
        kinds=cython.p_uchar, codes=cython.p_uchar, wanted=WordFilter, spelt=bytearray, other=bytes,
        character=Py_UCS4, is_border=bint, code=int, kind=int, previous=int, newlines=int, wall=int,
        size=Py_ssize_t, word=Py_ssize_t, units=Py_ssize_t, at=Py_ssize_t, joined_to=Py_ssize_t, index=Py_ssize_t,
    )
    cpdef str spell(self, str text, Speller speller)

    @cython.locals(unit=Py_ssize_t, end=Py_ssize_t, reach=int)
    cpdef mark(self, hits, int widest)

    cdef _mark(self, Py_ssize_t unit, int reach)

    @cython.locals(
        before=cython.p_uchar, after=cython.p_uchar, is_wall=cython.p_uchar,
        left=int, unit=Py_ssize_t, is_wanted=bint, was_wanted=bint,
    )
    cpdef list stretches(self)
