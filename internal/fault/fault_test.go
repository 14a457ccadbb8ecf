package fault

import (
	"errors"
	"strings"
	"testing"
)

func TestErrorsWrapTheirSentinels(t *testing.T) {
	if err := LimitReached("MaxCost", 2.5); !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), "MaxCost is 2.5") {
		t.Errorf("LimitReached gave %v", err)
	}
	if err := InvalidStep("a", "b", -1); !errors.Is(err, ErrInvalidCost) || !strings.Contains(err.Error(), "from a to b costs -1") {
		t.Errorf("InvalidStep gave %v", err)
	}
}
