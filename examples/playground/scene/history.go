package scene

// mostUndone bounds the memory that old maps take.
const mostUndone = 100

// edit makes a change that one Undo takes back.
func (s *Scene) edit(change func() error) error {
	s.release()
	before := s.state
	err := change()
	s.remember(before)
	return err
}

func (s *Scene) remember(before state) {
	if s.state.equal(before) {
		return
	}
	s.past = append(s.past, before)
	s.past = s.past[max(len(s.past)-mostUndone, 0):]
	s.future = nil
}

// travel goes to the last state on one stack, and leaves the current one on the other.
func (s *Scene) travel(from, to *[]state) error {
	s.release()
	if len(*from) == 0 {
		return nil
	}
	last := len(*from) - 1
	next := (*from)[last]
	*from = (*from)[:last]
	*to = append(*to, s.state)
	return s.adopt(next)
}
