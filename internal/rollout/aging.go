package rollout

import (
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// Aging is how a workload stands to its policy's max_image_age. It is stored.
type Aging struct {
	// Limit is when the oldest image that it runs reaches that age.
	Limit time.Time `json:"limit,omitzero"`
	// Image and TooOld are set once one has.
	Image  string        `json:"image,omitempty"`
	TooOld fleet.Problem `json:"too_old,omitzero"`
	// Stalled is set where taking the alias's image would not help, so that it needs a person.
	Stalled bool `json:"stalled,omitempty"`
}

// Passed reports whether the workload runs an image that is too old.
func (a Aging) Passed() bool { return a.Image != "" }
