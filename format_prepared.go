package astar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
)

var preparedFrame = frame{"astarcch", 1, "prepared network"}

// WritePrepared saves the slow part of [Network.Prepare], for
// [Network.ReadPrepared]. It holds neither nodes nor costs, takes 4 bytes a
// node, and is in a form that is the same on every platform and that later
// releases will read.
func (n *Network[N]) WritePrepared(w io.Writer) error {
	if !n.Prepared() {
		return errors.New("astar: the network is not prepared; call Prepare")
	} else if w == nil {
		return errors.New("astar: the writer is nil")
	}
	data, order := n.appendIdentity(preparedFrame.begin()), n.prepared.shape().nodeAt
	for rank := range int32(n.size()) {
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

// appendIdentity appends what tells one network's nodes and edges from another's.
func (n *Network[N]) appendIdentity(data []byte) []byte {
	ends := make([]byte, 0, 8*len(n.edges))
	for _, e := range n.edges {
		ends = binary.LittleEndian.AppendUint64(ends, uint64(e.from)|uint64(e.to)<<32)
	}
	for _, word := range [...]uint32{uint32(n.size()), uint32(len(n.edges)), crc32.ChecksumIEEE(ends)} {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}

// ReadPrepared prepares n from what [Network.WritePrepared] wrote, in a fraction
// of the time. First add the same nodes and edges in the same order; their
// costs may differ. It reads no more than was written.
//
// Data that is truncated, damaged, of a later version or from another network
// is refused with its cause, and n is left as it was.
func (n *Network[N]) ReadPrepared(r io.Reader) error {
	if n == nil {
		return errNilGraph
	} else if r == nil {
		return errors.New("astar: the reader is nil")
	}
	order, err := n.readOrder(r)
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		err = errTruncated
	} else if err == nil {
		err = n.adopt(checkpoint{}, order)
	}
	if err != nil {
		return preparedFrame.fault(err)
	}
	return nil
}

func (n *Network[N]) readOrder(r io.Reader) ([]int32, error) {
	header := n.appendIdentity(preparedFrame.begin())
	data := make([]byte, len(header)+4*n.size()+crc32.Size)
	got, err := io.ReadFull(r, data[:len(header)])
	if cause := preparedFrame.checkStart(data[:got]); cause != nil && cause != errTruncated || err != nil {
		if cause == nil || cause == errTruncated {
			cause = err
		}
		return nil, cause
	}
	if counts := data[len(preparedFrame.begin()):]; !bytes.HasPrefix(data, header) {
		return nil, fmt.Errorf("the data is damaged or from another network: its %d nodes and %d edges are not this one's %d and %d, in the same order",
			binary.LittleEndian.Uint32(counts), binary.LittleEndian.Uint32(counts[4:]), n.size(), len(n.edges))
	}
	if _, err := io.ReadFull(r, data[len(header):]); err != nil {
		return nil, err
	}
	if _, err := preparedFrame.open(data); err != nil {
		return nil, err
	}
	order, seen := make([]int32, n.size()), make([]bool, n.size())
	for i := range order {
		id := binary.LittleEndian.Uint32(data[len(header)+4*i:])
		if id >= uint32(len(order)) || seen[id] {
			return nil, fmt.Errorf("%w: it does not rank each node once", errDamaged)
		}
		order[i], seen[id] = int32(id), true
	}
	return order, nil
}
