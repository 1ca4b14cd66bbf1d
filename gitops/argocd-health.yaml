# Health checks for Argo CD, as a patch of its ConfigMap:
#   kubectl -n argocd patch configmap argocd-cm --patch-file gitops/argocd-health.yaml
data:
  resource.customizations.health.elected.dev_ElectedCluster: &health |
    local status = obj.status or {}
    if status.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "Waiting for the operator to see this spec."}
    end

    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end
    local function holds(name)
      return conditions[name] ~= nil and conditions[name].status == "True"
    end
    local function verdict(health, name)
      return {status = health, message = (conditions[name] or {}).message or ""}
    end

    for _, trouble in ipairs({"Degraded", "Stalled", "Failed"}) do
      if holds(trouble) then
        return verdict("Degraded", trouble)
      end
    end
    if obj.spec.paused or obj.spec.hibernate then
      return verdict("Suspended", "Progressing")
    end
    local goal = obj.kind == "ElectedBackup" and "Complete" or "Ready"
    return verdict(holds(goal) and "Healthy" or "Progressing", goal)
  resource.customizations.health.elected.dev_ElectedGroup: *health
  resource.customizations.health.elected.dev_ElectedBackup: *health
  resource.customizations.health.elected.dev_ElectedUser: *health
