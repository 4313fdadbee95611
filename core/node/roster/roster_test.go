package roster

import (
	"slices"
	"testing"
)

func TestSetKeepsItsOrderWhileItemsGo(t *testing.T) {
	var s Set[int]
	for _, item := range []int{5, 3, 5, 9, 1, 7} {
		s.Add(item)
	}
	var seen []int
	for item := range s.All() {
		if seen = append(seen, item); item == 3 {
			s.Remove(3)
			s.Remove(9)
		}
	}
	s.Remove(7)
	s.Add(3)
	if left := slices.Collect(s.All()); !slices.Equal(seen, []int{5, 3, 1, 7}) || !slices.Equal(left, []int{5, 1, 3}) {
		t.Errorf("saw %v, left %v", seen, left)
	}
}

func TestTopicEndsWithItsLastMember(t *testing.T) {
	var r Roster[string, int]
	r.Join("b", 2)
	r.Join("a", 1)
	r.Join("b", 1)
	r.LeaveAll(1)
	if topics := slices.Collect(r.Topics().All()); !slices.Equal(topics, []string{"b"}) || r.Len() != 1 || r.MemberCount() != 1 {
		t.Errorf("topics %v, %d memberships of %d members", topics, r.Len(), r.MemberCount())
	}
}
