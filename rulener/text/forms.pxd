cimport cython

@cython.locals(character=Py_UCS4)
cdef bint _is_plain(str text) except -1

cpdef str compared(str text)
cpdef str spaced(str text)
cpdef list readings(str text)
cpdef bint has_unspaced(str text) except -1
cpdef bint is_one_run(str text) except -1
cpdef bint is_plain_word(str text) except -1

cpdef str without_case(str text)

@cython.locals(folded=str)
cpdef str ignoring_case(str text)

@cython.locals(character=Py_UCS4, at=Py_ssize_t, start=Py_ssize_t)
cpdef str spelling(str text)

@cython.locals(is_plain=bint)
cpdef list spellings(names, fold)

cdef bint _is_spelled(str text) except -1
