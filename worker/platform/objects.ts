/**
 * The object of a class that the parts of a name pick. The name is a storage format: change one and its data is
 * out of reach. It starts with the space, so no request can name another space's object.
 */
export function objectNamed<Class extends Rpc.DurableObjectBranded>(
  namespace: DurableObjectNamespace,
  space: string,
  ...rest: string[]
): DurableObjectStub<Class> {
  return (namespace as unknown as DurableObjectNamespace<Class>).getByName(JSON.stringify([space, ...rest]));
}
