cpdef bint holds(predicate, features) except -1
cpdef deciding_bits(predicate, certain, possible)
