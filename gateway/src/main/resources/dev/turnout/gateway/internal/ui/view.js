// Preact with htm's templates. A value in a template is always text or a property, never markup.

export const { render, createContext } = preact;
export const { useContext, useEffect, useId, useLayoutEffect, useRef, useState } = preactHooks;
export const html = htm.bind(preact.h);
