package fleet

// progress tells when a unit of a crowd has stalled: it gets no nearer its goal, or is
// pushed off it again and again.
type progress struct {
	least      distance // that it has had to go
	gainedAt   int64    // the last tick at which that fell
	rested     int      // ticks since it came to rest, up to longRest
	evicted    int      // times that it has been pushed off its goal, or held back from it, since a rescue, a long rest or a passing job
	triedRound int      // that count, when it last looked for a way round another unit
	failures   int      // rescues that have not brought all the units round it to their goals

	rescuedAt     int64    // the tick of its last rescue
	nearestRescue distance // the least that it has had to go when rescued
	relapses      int      // rescues since that one

	hasArrived bool // at least once
}

const (
	patience      = 24 // ticks before a unit's first rescue
	mostEvictions = 4
	longRest      = patience << mostFailures // longer than any wait between rescues, so that the jam is surely over
)

func (p *progress) restart(tick int64) {
	p.least = unreachable
	p.gainedAt = tick
}

func (p *progress) noteDistance(tick int64, left distance) {
	if left < p.least {
		p.least = left
		p.gainedAt = tick
	}
}

// noteRest is for a tick that the unit began at rest.
func (p *progress) noteRest(tick int64, isEvicted bool) {
	p.restart(tick)
	if isEvicted {
		p.evicted++
		p.rested = 0
		return
	}
	p.rested = min(p.rested+1, longRest)
	if p.rested == longRest { // a short rest proves nothing: units that chase round a loop come by once a lap
		p.forgetEvictions()
		p.failures = 0
		p.nearestRescue = 0
	}
}

func (p *progress) forgetEvictions() {
	p.evicted = 0
	p.triedRound = 0
}

// noteRescue counts those that have only led round in a circle.
func (p *progress) noteRescue(tick int64, left distance) {
	p.forgetEvictions()
	p.rescuedAt = tick
	p.relapses = min(p.relapses+1, mostFailures)
	if p.nearestRescue == 0 || left < p.nearestRescue {
		p.nearestRescue = left
		p.relapses = 0
	}
}

// Each failure doubles the wait for the next rescue, and at first allows it four times the work.
// So a jam that cannot be solved takes little time in each tick.
const (
	firstWork      = 1 << 12 // positions of units
	mostEscalation = 4
	mostFailures   = 7
)

func (p *progress) hasStalled(tick int64) bool {
	wait := int64(patience) << p.failures
	return tick-p.gainedAt >= wait || p.evicted >= mostEvictions && tick-p.rescuedAt >= wait
}

func (p *progress) allowance() int { return firstWork << (2 * min(p.failures, mostEscalation)) }

// allowanceForSwaps goes on growing for longer, as more work brings those to an end where it would not LaCAM.
func (p *progress) allowanceForSwaps() int { return firstWork << (2 * min(p.failures, mostFailures-1)) }
