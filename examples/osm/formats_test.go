package main

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/qedus/osmpbf/OSMPBF"
	"google.golang.org/protobuf/proto"
)

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

// pbfBlock frames a message as a block of a PBF file, with no compression.
func pbfBlock(kind string, content proto.Message) string {
	raw, _ := proto.Marshal(content)
	blob, _ := proto.Marshal(&OSMPBF.Blob{Data: &OSMPBF.Blob_Raw{Raw: raw}})
	header, _ := proto.Marshal(&OSMPBF.BlobHeader{Type: &kind, Datasize: proto.Int32(int32(len(blob)))})
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(header)))) + string(header) + string(blob)
}

func TestAPBFWithoutDenseNodes(t *testing.T) {
	node := func(id, lon int64) *OSMPBF.Node { return &OSMPBF.Node{Id: &id, Lat: proto.Int64(50e7), Lon: &lon} }
	file := pbfBlock("OSMHeader", &OSMPBF.HeaderBlock{RequiredFeatures: []string{"OsmSchema-V0.6"}})
	header := len(file)
	file += pbfBlock("OSMData", &OSMPBF.PrimitiveBlock{
		Stringtable: &OSMPBF.StringTable{S: []string{"", "highway", "residential", "name", "Plain"}},
		Primitivegroup: []*OSMPBF.PrimitiveGroup{
			{Nodes: []*OSMPBF.Node{node(1, 10e7), node(2, 10.01e7)}},
			{Ways: []*OSMPBF.Way{{Id: proto.Int64(1), Keys: []uint32{1, 3}, Vals: []uint32{2, 4}, Refs: []int64{1, 1}}}},
		},
	})
	got, err := streetsOf(t, "-from", "50,10.001", "-to", "50,10.009", writeFile(t, "plain.osm.pbf", file))
	if err != nil || got != "Plain In all" {
		t.Errorf("got %q, %v", got, err)
	}
	for cut := 1; cut < len(file); cut++ {
		_, err = streetsOf(t, "-from", "50,10.001", "-to", "50,10.009", writeFile(t, "cut.osm.pbf", file[:cut]))
		if err == nil || cut > header && !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("cut at %d: %v", cut, err)
		}
	}
}

func TestBzip2(t *testing.T) {
	got, err := streetsOf(t, "-from", "50.002,10.0005", "-to", "50.004,10.001", "testdata/village.osm.bz2")
	if err != nil || got != "High Street East Road Chapel Row In all" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWhatIsNotAnExtract(t *testing.T) {
	const overpass = `{"version": 0.6, "elements": [{"type": "way", "tags": {"name": "A & B <c>"}}]}`
	for _, c := range []struct{ name, content, want string }{
		{"export.json", overpass, "Overpass JSON"},
		{"interpreter", `{"elements": []}`, "Overpass JSON"},
		{"town.osm", "\x00\x01\xff", "not OpenStreetMap XML"},
		{"town.osm", "<osm></osm>", "no roads"},
		{"town.osm", "<osm>\n<node", "line 2"},
	} {
		_, err := streetsOf(t, "-from", "1,1", "-to", "2,2", writeFile(t, c.name, c.content))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v; want %q", c.content, err, c.want)
		}
	}
}
