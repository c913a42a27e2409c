variable "function" {
  description = "The name of control."
  type        = string
}

variable "requests" {
  description = "At most four requests, as JSON."
  type        = list(string)
}

variable "triggers" {
  description = "Values whose change sends the requests again."
  type        = map(string)
  default     = null
}

variable "qualifier" {
  description = "The alias to invoke, if any."
  type        = string
  default     = null
}

variable "lifecycle_scope" {
  description = "CRUD to send the requests again, last first, on destroy."
  type        = string
  default     = "CREATE_ONLY"
}
