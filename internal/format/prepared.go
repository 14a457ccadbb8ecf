package format

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/astar/astar/internal/network"
	"github.com/astar/astar/internal/task"
)

var preparedFrame = frame{name: "astarcch", version: 1, what: "prepared network"}

// WritePrepared saves the order of a hierarchy, in the format that docs/formats.md describes.
func WritePrepared(w io.Writer, n *network.Network) error {
	data := preparedHeader(n)
	order := n.Prepared.NodeAt
	for rank := range int32(n.Size()) {
		id := rank // a node added since has no edges, so may go anywhere
		if int(rank) < len(order) {
			id = order[rank]
		}
		data = binary.LittleEndian.AppendUint32(data, uint32(id))
	}
	if _, err := w.Write(seal(data)); err != nil {
		return preparedFrame.fault(err)
	}
	return nil
}

// preparedHeader returns all that comes before the order: the start of the frame,
// and what tells this network's nodes and edges from another's.
func preparedHeader(n *network.Network) []byte {
	ends := make([]byte, 0, 8*len(n.Edges))
	for _, e := range n.Edges {
		ends = binary.LittleEndian.AppendUint64(ends, uint64(e.From)|uint64(e.To)<<32)
	}
	header := preparedFrame.begin()
	header = binary.LittleEndian.AppendUint32(header, uint32(n.Size()))
	header = binary.LittleEndian.AppendUint32(header, uint32(len(n.Edges)))
	return binary.LittleEndian.AppendUint32(header, crc32.ChecksumIEEE(ends))
}

// ReadPrepared prepares a network from what WritePrepared wrote.
func ReadPrepared(r io.Reader, n *network.Network) error {
	order, err := readOrder(n, r)
	if endedEarly(err) {
		err = errTruncated
	}
	if err != nil {
		return preparedFrame.fault(err)
	}
	if err := n.PrepareInOrder(task.Checkpoint{}, order); err != nil {
		return preparedFrame.fault(err)
	}
	return nil
}

// endedEarly reports whether a read failed only because the data ran out.
func endedEarly(err error) bool { return err == io.EOF || err == io.ErrUnexpectedEOF }

// readOrder reads and checks what WritePrepared wrote, and returns the nodes by rank.
func readOrder(n *network.Network, r io.Reader) ([]int32, error) {
	want := preparedHeader(n)
	data := make([]byte, len(want)+4*n.Size()+crc32.Size)
	header, rest := data[:len(want)], data[len(want):]

	// Data of another format or version is named as that, even if it is short.
	got, readErr := io.ReadFull(r, header)
	if err := preparedFrame.checkStart(header[:got]); err != nil && err != errTruncated {
		return nil, err
	}
	if readErr != nil {
		return nil, readErr
	}
	if !bytes.Equal(header, want) {
		return nil, otherNetworkError(n, header)
	}

	if _, err := io.ReadFull(r, rest); err != nil {
		return nil, err
	}
	if _, err := preparedFrame.open(data); err != nil {
		return nil, err
	}
	return decodeOrder(rest, n.Size())
}

// otherNetworkError describes a header that is not this network's.
func otherNetworkError(n *network.Network, header []byte) error {
	counts := header[len(preparedFrame.begin()):]
	nodes := binary.LittleEndian.Uint32(counts)
	edges := binary.LittleEndian.Uint32(counts[4:])
	return fmt.Errorf("the data is damaged or from another network: "+
		"its %d nodes and %d edges are not this one's %d and %d, in the same order",
		nodes, edges, n.Size(), len(n.Edges))
}

// decodeOrder reads a permutation of so many nodes.
func decodeOrder(data []byte, nodes int) ([]int32, error) {
	order := make([]int32, nodes)
	seen := make([]bool, nodes)
	for rank := range order {
		id := binary.LittleEndian.Uint32(data[4*rank:])
		if id >= uint32(nodes) || seen[id] {
			return nil, fmt.Errorf("%w: it does not rank each node once", errDamaged)
		}
		order[rank] = int32(id)
		seen[id] = true
	}
	return order, nil
}
