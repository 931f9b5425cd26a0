package clustered

// Grow adds the observation x to a cluster that so far has count observations,
// which add up to total. With a count of zero it starts a cluster.
func (s *Sums) Grow(total, count, x float64) {
	s.totalSquared += x * (2*total + x)
	s.product += total + x*(count+1)
	s.countSquared += 2*count + 1
	s.Total += x
	s.Count++
}
