package roster

// Roster relates topics to their members, and can be asked from either side. The zero Roster is empty.
// The sets that it returns are for reading only, and are nil when empty.
type Roster[Topic, Member comparable] struct {
	topics   Set[Topic]
	members  index[Topic, Member]
	topicsOf index[Member, Topic]
	pairs    int
}

// Join adds m to a topic, and reports whether it is new there.
func (r *Roster[Topic, Member]) Join(t Topic, m Member) bool {
	if !r.members.add(t, m) {
		return false
	}
	r.topics.Add(t)
	r.topicsOf.add(m, t)
	r.pairs++
	return true
}

// Leave takes m out of a topic, which ends with its last member.
func (r *Roster[Topic, Member]) Leave(t Topic, m Member) {
	if !r.members.remove(t, m) {
		return
	}
	if r.members[t] == nil {
		r.topics.Remove(t)
	}
	r.topicsOf.remove(m, t)
	r.pairs--
}

// LeaveAll takes m out of every topic.
func (r *Roster[Topic, Member]) LeaveAll(m Member) {
	for t := range r.topicsOf[m].All() {
		r.Leave(t, m)
	}
}

// Topics returns the topics that have members.
func (r *Roster[Topic, Member]) Topics() *Set[Topic] { return &r.topics }

// Members returns the members of a topic.
func (r *Roster[Topic, Member]) Members(t Topic) *Set[Member] { return r.members[t] }

// TopicsOf returns the topics of a member.
func (r *Roster[Topic, Member]) TopicsOf(m Member) *Set[Topic] { return r.topicsOf[m] }

// MemberCount returns how many are a member of something.
func (r *Roster[Topic, Member]) MemberCount() int { return len(r.topicsOf) }

// Len returns the number of memberships.
func (r *Roster[Topic, Member]) Len() int { return r.pairs }

type index[K, V comparable] map[K]*Set[V]

func (x *index[K, V]) add(k K, v V) bool {
	if *x == nil {
		*x = index[K, V]{}
	}
	if (*x)[k] == nil {
		(*x)[k] = new(Set[V])
	}
	return (*x)[k].Add(v)
}

func (x *index[K, V]) remove(k K, v V) bool {
	set := (*x)[k]
	if !set.Remove(v) {
		return false
	}
	if set.Len() == 0 {
		delete(*x, k)
	}
	return true
}
