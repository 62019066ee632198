package campaign

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"
)

// A batch is as large as it can be and still end soon: a process of llc costs as much as
// a dozen functions, but the first findings should come early, a subject that crashes or hangs
// a lot must not hold a worker for long, and every program in hand takes memory.
const (
	firstBatchBlocks = 8
	maxBatchBlocks   = 320
	shortestBatch    = time.Second
	longestBatch     = 8 * time.Second
)

// batch is a stretch of one subject's blocks.
type batch struct {
	Subject int    `json:"subject"`
	From    uint64 `json:"from"`
	To      uint64 `json:"to"`
}

// progress is what a resumed run needs to know.
type progress struct {
	Subjects []subjectProgress `json:"subjects"`
	Variants int               `json:"variants,omitempty"` // as in Plan
	// Begun lists the batches that were handed out and not counted.
	Begun []batch `json:"begun,omitempty"`
}

type subjectProgress struct {
	Name string `json:"name"`
	Next uint64 `json:"next"` // the first block not handed out

	spent    time.Duration // batches in hand included, by estimate
	perBlock time.Duration
	batches  int // that are done
	// inProcess is set for Go code. It has nothing to start, and does best with programs that are still in the cache.
	inProcess bool
	failed    bool
	// differs is set once the baseline has compiled one of its programs differently.
	differs bool
}

// schedule hands out batches so that each subject gets the same share of the time, and each variant a smaller one.
type schedule struct {
	plan *Plan
	mu   sync.Mutex
	progress
	redo []batch
}

func newSchedule(plan *Plan, names []string, saved json.RawMessage) (*schedule, error) {
	s := &schedule{plan: plan}
	if len(saved) == 0 {
		s.Variants = plan.Variants
		for _, name := range names {
			s.Subjects = append(s.Subjects, subjectProgress{Name: name})
		}
		return s, nil
	}
	if err := json.Unmarshal(saved, &s.progress); err != nil {
		return nil, fmt.Errorf("the saved state of the run is damaged: %w", err)
	}
	if !slices.EqualFunc(s.Subjects, names, func(p subjectProgress, name string) bool { return p.Name == name }) ||
		slices.ContainsFunc(s.Begun, func(b batch) bool { return b.Subject < 0 || b.Subject >= len(names) }) {
		return nil, fmt.Errorf("the saved run did not test %s; leave out --resume to start another", names[0])
	}
	s.redo = slices.Clone(s.Begun)
	return s, nil
}

// BeganWithoutVariants reports whether the saved state of a run is that of a plan which had no variants.
func BeganWithoutVariants(saved json.RawMessage) bool {
	var p progress
	return json.Unmarshal(saved, &p) == nil && p.Variants == 0
}

// used returns the time that a subject has had, weighted by the share that it is due.
func (s *schedule) used(subject int) time.Duration {
	const gateFavour = 4
	used := s.Subjects[subject].spent * s.plan.thrift(subject)
	if s.Subjects[subject].differs {
		return used / gateFavour
	}
	return used
}

// take returns the next batch and the time that it was expected to need, or false if none is left.
// The batch should not take longer than limit.
func (s *schedule) take(limit time.Duration, workers int) (b batch, estimate time.Duration, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.redo) > 0 {
		b, s.redo = s.redo[0], s.redo[1:]
		return b, 0, true
	}
	b.Subject = -1
	for i, p := range s.Subjects {
		if !p.failed && s.plan.includes(s.plan.firstIndex(i, p.Next)) && (b.Subject < 0 || s.used(i) < s.used(b.Subject)) {
			b.Subject = i
		}
	}
	if b.Subject < 0 {
		return b, 0, false
	}
	p := &s.Subjects[b.Subject]
	thrift := s.plan.thrift(b.Subject)
	blocks, estimate := max(1, firstBatchBlocks/thrift), time.Millisecond
	if p.perBlock > 0 && !p.inProcess {
		batchTime := max(shortestBatch/thrift, min(p.spent, limit))
		blocks = min(max(batchTime/p.perBlock, 1), maxBatchBlocks)
		// Towards the end of a count the batches shrink, so that the workers finish together.
		for blocks*p.perBlock > shortestBatch && blocks > 1 && workers > 1 && !s.plan.includes(s.plan.firstIndex(b.Subject, p.Next+uint64(workers)*uint64(blocks))) {
			blocks /= 2
		}
		estimate = blocks * p.perBlock
	}
	b.From, b.To = p.Next, p.Next+uint64(blocks)
	p.Next, p.spent = b.To, p.spent+estimate
	s.Begun = append(s.Begun, b)
	return b, estimate, true
}

// charge notes how long a batch took: to be checked, and in all.
func (s *schedule) charge(b batch, estimate, checking, total time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := &s.Subjects[b.Subject]
	p.spent += total - estimate
	p.batches++
	p.perBlock = max(1, (p.perBlock+checking/time.Duration(b.To-b.From))/2)
}

// finish marks a batch as counted, and returns the state to save.
func (s *schedule) finish(b batch) json.RawMessage {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Begun = slices.DeleteFunc(s.Begun, func(other batch) bool { return other == b })
	state, err := json.Marshal(s.progress)
	if err != nil {
		panic("campaign: " + err.Error())
	}
	return state
}

// isDone reports whether every program of the plan has been counted.
func (s *schedule) isDone() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, p := range s.Subjects {
		if s.plan.includes(s.plan.firstIndex(i, p.Next)) {
			return false
		}
	}
	return len(s.Begun) == 0
}

// neverReached returns the subjects, other than variants, that were due a batch and have had none.
func (s *schedule) neverReached() (subjects []int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, p := range s.Subjects {
		if p.Next == 0 && !s.plan.isVariant(i) && s.plan.includes(s.plan.firstIndex(i, 0)) {
			subjects = append(subjects, i)
		}
	}
	return subjects
}

// drop hands out no more batches of a subject that cannot be tested.
func (s *schedule) drop(subject int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Subjects[subject].failed = true
}

// noteDifference gives a subject more of a gate's time than those on which the patch has not shown.
func (s *schedule) noteDifference(subject int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Subjects[subject].differs = true
}

// isAudit reports whether a gate is to judge all of a subject's next batch. Equal assembly can still be encoded
// wrongly, which is likelier to be what a patch does while no other difference has shown. The first batches
// are spared, since most patches show in those.
func (s *schedule) isAudit(subject int) bool {
	const untilADifference, afterOne = 4, 16
	s.mu.Lock()
	defer s.mu.Unlock()
	p := &s.Subjects[subject]
	next := p.batches + 1
	return next%afterOne == 0 || !p.differs && next%untilADifference == 0
}
