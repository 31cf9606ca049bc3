cimport cython

from rulener.text.forms cimport compared, is_one_run

cdef int _SMALL_WORD

cpdef bint may_have_seams(str form) except -1
cpdef int shape(str form) except -1

@cython.locals(first=Py_UCS4)
cpdef int word_shape(str form) except -1
