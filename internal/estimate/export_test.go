package estimate

// ForgetGroups spoils the way that serves several goals.
func (a *LandmarkAim) ForgetGroups() { a.beyond = nil }
