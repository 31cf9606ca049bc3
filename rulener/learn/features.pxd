cimport cython

cdef tuple PREFIX_LENGTHS, SUFFIX_LENGTHS

cpdef str outline(str form)

@cython.locals(length=Py_ssize_t, n=Py_ssize_t)
cpdef list affix_features(str form)

cpdef list shape_features(str form, str drawn=*)
