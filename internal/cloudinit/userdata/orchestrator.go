package userdata

import "regexp"

// The orchestrators.
const (
	ECS        = "ecs"
	Kubernetes = "kubernetes"
)

var (
	commentLine = regexp.MustCompile(`(?m)^[ \t]*#.*`)
	joinsECS    = regexp.MustCompile(`\bECS_CLUSTER\b|/etc/ecs/ecs\.config|\bsettings"?\."?ecs\b|Initialize-ECSAgent`)
	joinsK8s    = regexp.MustCompile(`/etc/eks/bootstrap\.sh|node\.eks\.aws|\bnodeadm\s+init|Start-EKSBootstrap|` +
		`\bsettings"?\."?kubernetes\b|\bkubeadm\s+join|\bK3S_URL\b|\bk3s\s+agent|\brke2-agent\b|\bNODEUP_URL`)
)

// Orchestrator says whether the user data joins an ECS or a Kubernetes cluster. It is empty if neither shows.
func Orchestrator(raw []byte) string {
	for _, text := range read(raw).texts {
		switch text = commentLine.ReplaceAllString(text, ""); {
		case joinsK8s.MatchString(text):
			return Kubernetes
		case joinsECS.MatchString(text):
			return ECS
		}
	}
	return ""
}
