cimport cython

@cython.locals(same=Py_ssize_t, shortest=Py_ssize_t)
cpdef bint is_one_edit(str a, str b) except -1

cdef list _without_a_letter(str word)
cdef list _without_a_third(str word, Py_ssize_t length)
