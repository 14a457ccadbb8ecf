// Package threshold lists the constants that switch the library's behaviour by a size or a
// count. None of them may change an error or the cost of an exact search.
//
// Under the build tag lowthresholds each has its second value, which is so low that the
// small graphs of the stateful tests cross it in both directions.
package threshold

// Goals and other ends.
const (
	GoalGroups   = usual*16 + low*3  // goals that an estimate looks at one by one
	CrowdOfEnds  = usual*16 + low*2  // ends, among more of which two may well lie close together
	CrowdOfGoals = usual*256 + low*3 // goals about which a stored graph asks the user's heuristic
	PortalGroups = usual*32 + low*2  // portals that an estimate looks at one by one
)

// The length of a search.
const (
	FirstLookBack   = usual*2048 + low*4     // expansions before a search looks back from the goals
	LookBackShare   = usual*64 + low*2       // expansions of the main search for each of those
	LongestDescent  = usual*(1<<16) + low*24 // edges that a descent keeps, in case the loop needs them
	CoarseDistance  = usual*96 + low*4       // steps across rough ground from which a coarse search pays
	ShortDiscRoute  = usual*16 + low*4       // steps within which a disc always looks for a way between the centres of cells
	LongestRoad     = usual*64 + low*2       // nodes that one expansion follows without queueing
	LongestSweep    = usual*64 + low*3       // cells that one expansion sweeps
	LongestJump     = usual*255 + low*4      // steps that a jump counts, so that an edit rewrites few
	ShallowPath     = usual*96 + low*2       // nodes of a path that are quicker to scan than to hash
	SmallArea       = usual*4096 + low*16    // nodes that are searched for alternatives that the hierarchy passes over
	FleetFlood      = usual*(1<<16) + low*8  // nodes that a fleet floods before it asks a search whether a goal is in reach
	FleetBatch      = usual*256 + low*2      // units that are measured side by side
	NetworkLookBack = usual*64 + low*2       // expansions of a network between looks back from the goals
)

// Crowds.
const (
	CrowdRetry  = usual*4096 + low*4    // expansions of a search in vain for each tick before it is tried again
	CrowdCredit = usual*256 + low*4     // expansions a tick for short cuts, beyond one for each unit
	CrowdRoom   = usual*(1<<14) + low*8 // nodes that are remembered however few are on routes
)

// The queue and the table.
const (
	FrontDepth    = usual*8 + low*1        // entries that one insertion into the front of the queue may move
	InRing        = usual*(1<<20) + low*16 // entries in the ring, which bounds the time that sorting one bucket takes
	InsertionSort = usual*32 + low*3       // entries that are sorted by insertion
	KeptBuffer    = usual*256 + low*2      // items of the user's in a buffer that is cleared and kept
	RoomyTable    = usual*(1<<19) + low*64 // slots below which a table grows early
	FourfoldTable = usual*(1<<17) + low*32 // and below which it grows fourfold
)

// The size of a graph.
const (
	SmallGrid    = usual*(1<<14) + low*64 // cells below which precomputing takes too little time to avoid
	BlockSide    = usual*16 + low*4       // cells along a block of a coarse search
	Chunk        = usual*(1<<13) + low*16 // cells of set-up between two chances to stop
	Background   = usual*(1<<19) + low*64 // cells from which another goroutine waits for memory
	HugeScratch  = usual*(1<<19) + low*32 // nodes above which unused room is given back
	FieldWaste   = usual*8 + low*2        // times the nodes covered that a field's flat arrays may be
	TallestPeel  = usual*32 + low*2       // levels of bends and dead ends at the foot of a hierarchy
	WorthSharing = usual*200 + low*4      // nodes of a part that is ordered on another core
)

// Edits and caches.
const (
	RegionRepair    = usual*512 + low*4    // cells that are flooded to see if an edit has split a region
	SeenWindows     = usual*14_000 + low*4 // windows of 3×3 cells whose pruning is remembered
	CacheRoom       = usual*8 + low*1      // values that a cache holds before it grows
	IdleRounds      = usual*256 + low*2    // times that all its other values could be used before one has left the working set
	ShortLog        = usual*128 + low*4    // edits that the log of the smallest graph holds
	FieldRepair     = usual*256 + low*8    // lists of edges that the repair of the smallest field may read
	HierarchyRepair = usual*8 + low*1      // edits that the smallest hierarchy repairs
)
