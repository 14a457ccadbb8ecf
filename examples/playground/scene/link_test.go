package scene

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/astar/astar"
)

// The links and their results are as the page gave them at commit 677cc73.
func TestLinksOfTheFirstVersionOpen(t *testing.T) {
	for _, c := range []struct {
		link, result string
		settings     Settings
	}{
		{
			"bIu9CsIwFIV3H-N0vYR2Eu8DqIuLBX8Qh6LXGigGkhsFS95dWotZ_LbvfJweW_cK4BOMMYUZAf2TIf5KlumWS1FkGfiWCZwJtTZewT0O4JJwBJeJsHJNN42LcZwnQi2q9tGGIWzcUwIYSxc9CGuJ3ga1FzCucmtipyDsxIcYwABhL7a9K7gi1PYt4Cql2ScAAP__",
			"cost 16, 16 expanded,",
			defaultSettings,
		},
		{
			"ZI7NasMwEITvfYzRdVnsQynde6kvpVBDf-nB2IsjcCyQ5CTE6N2DTOIEMreZ72PZGR9uHyB_YGbDS0Dg7V3JcCXXwv6mGM_GmIvm12uctRz8E-rY-AiZ8Q0pCD-QIhFeXTOcx-dlfEqEWmO0Yx8yeHM7DRBUenjvuuVrQqWTtyHaFoKXqR1sp80Iwqf6MGX7V70D4Uttv4mQkh8JtT0qpEzp4RQAAP__",
			"cost 13, 43 expanded,",
			Settings{"search", "HexOddRows", "Euclidean", "Zero", 1.5, 1, 8},
		},
		{
			"XMu9ysJQDMbx_b2M511DKdIps6KLi8UvxOGgsQZKDzSpgvXcu7Q4qJnC7-HfYxXvBj4gGw_09fxnv5J9ypFQemgd3GMHzgl7cJ4I8xjqNxYjFolQirs2lQ3DMt7EwJhpdfXnulGfaqhiE2oDYSFdq-Z6AuMsl9DVDsJGWuuGCIStDCE4J5T6EPAkpb9XAAAA__8",
			"cost 6, 10 expanded,",
			Settings{"search", "Eight|UnitDiagonals", "default", "", 1, 2, 8},
		},
		{
			"XJLNrtMwEIX3PMZka1ncsgE_ALBhQyV-hFhUEEqkikj5AYkq7371zfEkab6rsWeOZ47d3t7tY_9vtPLNcpOPSNG6Ycly80j2v6auQW4a7835wcO7XOFEkKmXkzCojqq1ckfTeC-uzBHAJBoROWeWTE7M7l1Ue2-svIF5YBb2O7lCb1j9RLiLqNbecNaOz0ZU1Ze3ATcojrj6-F480ANqQHPfvSvEC9GVb731lYCPToCMT8BO8IY6LagIuZIRVPX3ID_gBC-CXEGV5csU6rZvWeiH3wPTxxvQFNVXs6AsPr1QVX3DS7v3r154UrH79yDoinfKixW1Br3MABrgQ0gn42T3f6u1rvAKqBXqXeep5aWVWq7U7qs5IMNTqBeqznuZBfYIOQWo6_cLTOMFyoOqbr7MogpVoIzVe4V3KvWcVaHVewM6AnwgdrDvyc7TZZis3O2LlVOyr1ZeLsne9ZdbFV-9cfX0ekl2bqep-3MdOfrQ_21HK_a2nwdL9r6dh26cuh9W7Gf76zLfJkv2qR3GebRiluxz211_T1aekp27_62Vp2V58RwAAP__",
			"cost 141, 184 expanded,",
			defaultSettings,
		},
	} {
		r := send(New(), generate("rooms"), set("Show", "fleet"), follow(c.link))
		wantCaption(t, r, c.result)
		if r.Settings != c.settings {
			t.Errorf("the settings are %+v, want %+v", r.Settings, c.settings)
		}
	}
}

func TestAnyChangeToALinkIsNoticed(t *testing.T) {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.%= "
	link := stroked(New(), "mud", astar.Pt(1, 1), astar.Pt(8, 6)).Link
	s := New()
	for i := range len(link) {
		damaged := []string{link[:i], link[i+1:], link[:i] + link[i+1:]}
		for _, letter := range letters {
			damaged = append(damaged, link[:i]+string(letter)+link[i+1:], link[:i+1]+string(letter)+link[i+1:])
		}
		for _, other := range damaged {
			if other != link && s.follow(other) != errDamagedLink {
				t.Fatalf("%s passes for %s", other, link)
			}
		}
	}
}

func TestALinkMustHoldAMap(t *testing.T) {
	row := []byte("..")
	for _, bad := range []state{
		{},
		{rows: [][]byte{row, row[:1]}},
		{rows: [][]byte{[]byte(".x.")}},
		{rows: [][]byte{row}, goal: astar.Pt(2, 0)},
	} {
		bad.settings = defaultSettings
		if err := New().follow(sealed(pack(bad))); err != errDamagedLink {
			t.Errorf("%q: %v", bad.rows, err)
		}
	}
}

func TestOnlyAVastNoisyMapHasNoLink(t *testing.T) {
	s := New()
	s.Do(generate("large"))
	linked := New()
	linked.Do(follow(s.currentLink()))
	if !linked.state.equal(s.state) {
		t.Error("the link to a 512×512 map gives another")
	}

	random := rand.New(rand.NewPCG(1, 1))
	s.rows = rowsOf(astar.Pt(1200, 1200), func(int, int) byte { return ".#mrtsw"[random.IntN(7)] })
	s.changed()
	err := s.copyLink()
	if err == nil || !strings.Contains(err.Error(), "too much detail") {
		t.Errorf("copying its link gives %v", err)
	}
}
