cpdef bint holds(predicate, features) except -1
